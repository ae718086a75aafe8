resource "azurerm_network_security_group" "web" {
  name                = "web"
  resource_group_name = "shop"
  location            = "northeurope"
}

resource "azurerm_network_security_rule" "https" {
  for_each                    = toset(["shop", "blog"])
  name                        = "https"
  resource_group_name         = each.key
  network_security_group_name = azurerm_network_security_group.web.name
  priority                    = 100
  direction                   = "Inbound"
  access                      = "Allow"
  protocol                    = "Tcp"
  source_port_range           = "*"
  destination_port_range      = "443"
  source_address_prefix       = "*"
  destination_address_prefix  = "*"
}

resource "azurerm_public_ip" "edge" {
  name                = "edge-ip"
  resource_group_name = "shop"
  location            = "westeurope"
  allocation_method   = "Static"
}

resource "azurerm_network_interface" "edge" {
  name                = "edge"
  resource_group_name = "shop"
  location            = "westeurope"
  ip_configuration {
    name                          = "main"
    subnet_id                     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Network/virtualNetworks/main/subnets/edge"
    private_ip_address_allocation = "Dynamic"
    public_ip_address_id          = azurerm_public_ip.edge.id
  }
}
