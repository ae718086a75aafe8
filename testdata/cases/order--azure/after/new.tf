resource "azurerm_subnet" "app" {
  name                 = "app"
  resource_group_name  = "shop"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.1.0/24"]
}

resource "azurerm_nat_gateway" "app" {
  name                = "app"
  resource_group_name = "shop"
  location            = "westeurope"
}

resource "azurerm_nat_gateway_public_ip_association" "app" {
  nat_gateway_id       = azurerm_nat_gateway.app.id
  public_ip_address_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Network/publicIPAddresses/nat"
}

resource "azurerm_subnet_nat_gateway_association" "app" {
  subnet_id      = azurerm_subnet.app.id
  nat_gateway_id = azurerm_nat_gateway.app.id
}

resource "azurerm_network_interface" "app" {
  name                = "app"
  resource_group_name = "shop"
  location            = "westeurope"
  ip_configuration {
    name                          = "main"
    subnet_id                     = azurerm_subnet.app.id
    private_ip_address_allocation = "Dynamic"
  }
}

resource "azurerm_linux_virtual_machine" "app" {
  name                            = "app"
  resource_group_name             = "shop"
  location                        = "westeurope"
  size                            = "Standard_B1s"
  admin_username                  = "ops"
  admin_password                  = "canary-secret-Vm1!"
  disable_password_authentication = false
  network_interface_ids           = [azurerm_network_interface.app.id]
  custom_data                     = base64encode("#cloud-config\npackages: [nginx]\n")
  source_image_id                 = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Compute/images/base"
  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }
}

resource "azurerm_private_dns_zone" "db" {
  name                = "shop.postgres.database.azure.com"
  resource_group_name = "shop"
}

resource "azurerm_private_dns_zone_virtual_network_link" "db" {
  name                  = "main"
  resource_group_name   = "shop"
  private_dns_zone_name = azurerm_private_dns_zone.db.name
  virtual_network_id    = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Network/virtualNetworks/main"
}

resource "azurerm_postgresql_flexible_server" "racing" {
  name                = "racing"
  resource_group_name = "shop"
  location            = "westeurope"
  private_dns_zone_id = azurerm_private_dns_zone.db.id
}

resource "azurerm_postgresql_flexible_server" "ordered" {
  name                = "ordered"
  resource_group_name = "shop"
  location            = "westeurope"
  private_dns_zone_id = azurerm_private_dns_zone.db.id
  depends_on          = [azurerm_private_dns_zone_virtual_network_link.db]
}
