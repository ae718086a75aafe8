#!/usr/bin/env bash
set -euo pipefail
# Azure is not contacted: the state is written here, the plan does not refresh, and a stub on loopback hands out a dummy token.
[[ ${ARM_PROVIDER_ENHANCED_VALIDATION:-} == false ]] || { echo "set ARM_PROVIDER_ENHANCED_VALIDATION=false, or the provider asks Azure for its locations" >&2; exit 2; }
cat >stub.py <<'PY'
import base64, http.server, json, os, time
zero = '00000000-0000-0000-0000-000000000000'
part = lambda value: base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip('=')
token = '.'.join([part({'alg': 'none'}), part({'oid': zero, 'tid': zero, 'appid': zero}), 'x'])
class Stub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({'access_token': token, 'token_type': 'Bearer', 'expires_in': '3600'}).encode())
server = http.server.HTTPServer(('127.0.0.1', 15604), Stub)
server.timeout, end = 1, time.time() + 200
while time.time() < end and os.path.exists('terraform.tfstate'):
    server.handle_request()
PY
cat >terraform.tfstate <<'JSON'
{"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "00000000-0000-0000-0000-000000000000", "resources": [
{"mode": "managed", "type": "azurerm_network_interface", "name": "edge", "provider": "provider[\"registry.terraform.io/hashicorp/azurerm\"]", "instances": [{"schema_version": 0, "attributes": {"accelerated_networking_enabled": false, "ip_configuration": [{"name": "main", "private_ip_address_allocation": "Dynamic", "private_ip_address_version": "IPv4", "subnet_id": "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Network/virtualNetworks/main/subnets/edge", "public_ip_address_id": "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Network/publicIPAddresses/edge"}], "ip_forwarding_enabled": false, "location": "westeurope", "name": "edge", "resource_group_name": "shop", "id": "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Network/networkInterfaces/edge"}}]},
{"mode": "managed", "type": "azurerm_network_security_group", "name": "web", "provider": "provider[\"registry.terraform.io/hashicorp/azurerm\"]", "instances": [{"schema_version": 0, "attributes": {"location": "westeurope", "name": "web", "resource_group_name": "shop", "id": "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Network/networkSecurityGroups/web"}}]},
{"mode": "managed", "type": "azurerm_network_security_rule", "name": "https", "provider": "provider[\"registry.terraform.io/hashicorp/azurerm\"]", "instances": [{"schema_version": 0, "attributes": {"access": "Allow", "destination_address_prefix": "*", "destination_port_range": "443", "direction": "Inbound", "name": "https", "network_security_group_name": "web", "priority": 100, "protocol": "Tcp", "resource_group_name": "blog", "source_address_prefix": "*", "source_port_range": "*", "id": "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/blog/providers/Microsoft.Network/networkSecurityGroups/web/securityRules/https"}, "index_key": "blog"}, {"schema_version": 0, "attributes": {"access": "Allow", "destination_address_prefix": "*", "destination_port_range": "443", "direction": "Inbound", "name": "https", "network_security_group_name": "web", "priority": 100, "protocol": "Tcp", "resource_group_name": "shop", "source_address_prefix": "*", "source_port_range": "*", "id": "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Network/networkSecurityGroups/web/securityRules/https"}, "index_key": "shop"}]},
{"mode": "managed", "type": "azurerm_public_ip", "name": "edge", "provider": "provider[\"registry.terraform.io/hashicorp/azurerm\"]", "instances": [{"schema_version": 0, "attributes": {"allocation_method": "Static", "ddos_protection_mode": "VirtualNetworkInherited", "idle_timeout_in_minutes": 4, "ip_version": "IPv4", "location": "westeurope", "name": "edge", "resource_group_name": "shop", "sku": "Standard", "sku_tier": "Regional", "id": "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Network/publicIPAddresses/edge"}}]}
]}
JSON
python3 stub.py >/dev/null 2>&1 &
sleep 1
