resource "azurerm_managed_disk" "shrunk" {
  name                 = "shrunk"
  resource_group_name  = "shop"
  location             = "westeurope"
  storage_account_type = "Standard_LRS"
  create_option        = "Empty"
  disk_size_gb         = 64
}

resource "azurerm_managed_disk" "grown" {
  name                 = "grown"
  resource_group_name  = "shop"
  location             = "westeurope"
  storage_account_type = "Standard_LRS"
  create_option        = "Empty"
  disk_size_gb         = 128
}

resource "azurerm_container_registry" "images" {
  name                = "shopimages2"
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = "Basic"
}

resource "azurerm_key_vault" "main" {
  name                     = "shop-keys"
  resource_group_name      = "shop"
  location                 = "westeurope"
  sku_name                 = "standard"
  tenant_id                = "00000000-0000-0000-0000-000000000000"
  purge_protection_enabled = false
}

resource "azurerm_virtual_network" "main" {
  name                = "main"
  resource_group_name = "shop"
  location            = "westeurope"
  address_space       = ["10.0.0.0/16", "172.16.0.0/20"]
}

resource "azurerm_subnet" "app" {
  name                 = "app"
  resource_group_name  = "shop"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/23"]
}

resource "azurerm_subnet" "db" {
  name                 = "db"
  resource_group_name  = "shop"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.1.0/24"]
}

resource "azurerm_subnet" "stray" {
  name                 = "stray"
  resource_group_name  = "shop"
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.1.0.0/24"]
}

resource "azurerm_subnet" "second" {
  name                 = "second"
  resource_group_name  = "shop"
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["172.16.0.0/24"]
}

resource "azurerm_subnet" "elsewhere" {
  name                 = "db"
  resource_group_name  = "test"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.1.0/24"]
}

resource "azurerm_network_interface" "stray" {
  name                = "stray"
  resource_group_name = "shop"
  location            = "North Europe"
  ip_configuration {
    name                          = "main"
    private_ip_address_allocation = "Dynamic"
    subnet_id                     = azurerm_subnet.db.id
  }
}

resource "azurerm_network_interface" "stray_on_new" {
  name                = "stray-on-new"
  resource_group_name = "shop"
  location            = "northeurope"
  ip_configuration {
    name                          = "main"
    private_ip_address_allocation = "Dynamic"
    subnet_id                     = azurerm_subnet.second.id
  }
}

resource "azurerm_network_interface" "near" {
  name                = "near"
  resource_group_name = "shop"
  location            = "West Europe"
  ip_configuration {
    name                          = "main"
    private_ip_address_allocation = "Dynamic"
    subnet_id                     = azurerm_subnet.db.id
  }
}

resource "azurerm_network_security_group" "long" {
  name                = format("%081d", 1)
  resource_group_name = "shop"
  location            = "westeurope"
}

resource "azurerm_network_security_group" "short" {
  name                = format("%080d", 1)
  resource_group_name = "shop"
  location            = "westeurope"
}
