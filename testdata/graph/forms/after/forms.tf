resource "terraform_data" "id_not_empty" { count = local.id != "" ? 1 : 0 }
resource "terraform_data" "id_not_null" { count = local.id == null ? 0 : 1 }
resource "terraform_data" "length_of_id" { count = length(local.id) > 0 ? 1 : 0 }
resource "terraform_data" "prefixed_not_empty" { count = "app-${local.id}" != "" ? 1 : 0 }
resource "terraform_data" "suffixed_not_empty" { count = "${local.id}-app" != "" ? 1 : 0 }
resource "terraform_data" "suffixed_not_null" { count = "${local.id}-app" != null ? 1 : 0 }
resource "terraform_data" "function_not_null" { count = upper(local.id) != null ? 1 : 0 }
resource "terraform_data" "format_not_empty" { count = format("app-%s", local.id) != "" ? 1 : 0 }
resource "terraform_data" "encoded_not_null" { count = jsonencode({ a = local.id }) != null ? 1 : 0 }
resource "terraform_data" "encoded_not_empty" { count = jsonencode({ a = local.id }) != "" ? 1 : 0 }
resource "terraform_data" "encoded_length" { count = length(jsonencode({ a = local.id })) > 0 ? 1 : 0 }
resource "terraform_data" "length_of_splat" { count = length(local.ids) }
resource "terraform_data" "length_of_single" { count = length([local.id]) }
resource "terraform_data" "length_of_set" { count = length(toset(local.ids)) }
resource "terraform_data" "length_of_single_set" { count = length(toset([local.id])) }
resource "terraform_data" "set_has_any" { count = length(toset(local.ids)) > 0 ? 1 : 0 }
resource "terraform_data" "length_of_compact" { count = length(compact(local.ids)) }
resource "terraform_data" "length_of_distinct" { count = length(distinct(local.ids)) }
resource "terraform_data" "length_of_sort" { count = length(sort(local.ids)) }
resource "terraform_data" "length_of_concat" { count = length(concat(local.ids, ["x"])) }
resource "terraform_data" "length_of_flatten" { count = length(flatten([local.ids, [local.id]])) }
resource "terraform_data" "length_of_slice" { count = length(slice(local.ids, 0, 1)) }
resource "terraform_data" "length_of_coalescelist" { count = length(coalescelist([], local.ids)) }
resource "terraform_data" "length_of_split" { count = length(split(",", join(",", local.ids))) }
resource "terraform_data" "length_of_formatlist" { count = length(formatlist("%s/32", local.ids)) }
resource "terraform_data" "length_of_keys" { count = length(keys(local.settings)) }
resource "terraform_data" "length_of_values" { count = length(values(local.settings)) }
resource "terraform_data" "length_of_merge" { count = length(merge(local.settings, { x = 1 })) }
resource "terraform_data" "length_of_setunion" { count = length(setunion(local.ids, ["x"])) }
resource "terraform_data" "length_of_setproduct" { count = length(setproduct(local.ids, ["x"])) }
resource "terraform_data" "length_of_filter" { count = length([for id in local.ids : id if id != ""]) }
resource "terraform_data" "length_of_for" { count = length([for id in local.ids : upper(id)]) }
resource "terraform_data" "list_not_null" { count = local.ids != null ? 1 : 0 }
resource "terraform_data" "object_not_null" { count = local.settings != null ? 1 : 0 }
resource "terraform_data" "object_not_empty" { count = local.settings != {} ? 1 : 0 }
resource "terraform_data" "lookup_known" { count = lookup(local.settings, "enabled", false) ? 1 : 0 }
resource "terraform_data" "lookup_computed" { count = lookup(local.settings, "target", "") != "" ? 1 : 0 }
resource "terraform_data" "lookup_default" { count = lookup(local.settings, "other", "") != "" ? 1 : 0 }
resource "terraform_data" "try_known" { count = try(local.settings.enabled, false) ? 1 : 0 }
resource "terraform_data" "try_list" { count = length(try(local.nested.ids, [])) }
resource "terraform_data" "try_missing" { count = length(try(local.nested.other, [])) }
resource "terraform_data" "can_computed" { count = can(local.settings.target) ? 1 : 0 }
resource "terraform_data" "contains_key" { count = contains(keys(local.settings), "target") ? 1 : 0 }
resource "terraform_data" "contains_id" { count = contains(local.ids, "x") ? 0 : 1 }
resource "terraform_data" "coalesce_first" { count = coalesce("x", local.id) == "x" ? 1 : 0 }
resource "terraform_data" "coalesce_second" { count = coalesce("", local.id) == "x" ? 0 : 1 }
resource "terraform_data" "off_and" { count = var.off && local.id != "" ? 1 : 0 }
resource "terraform_data" "on_and" { count = var.on && local.id != "" ? 1 : 0 }
resource "terraform_data" "and_off" { count = local.id != "" && var.off ? 1 : 0 }
resource "terraform_data" "on_or" { count = var.on || local.id != "" ? 1 : 0 }
resource "terraform_data" "branch_not_taken" { count = var.off ? length(compact(local.ids)) : 0 }
resource "terraform_data" "branch_taken" { count = var.on ? length(compact(local.ids)) : 0 }
resource "terraform_data" "anytrue_known" { count = anytrue([true, local.id != ""]) ? 1 : 0 }
resource "terraform_data" "alltrue_computed" { count = alltrue([true, local.id != ""]) ? 1 : 0 }
resource "terraform_data" "one_of_splat" { count = one(terraform_data.optional[*].id) != null ? 1 : 0 }
resource "terraform_data" "one_of_none" { count = one(terraform_data.absent[*].id) != null ? 1 : 0 }
resource "terraform_data" "join_of_none" { count = join("", terraform_data.absent[*].id) != "" ? 1 : 0 }
resource "terraform_data" "element_of_ids" { count = element(local.ids, 1) != "" ? 1 : 0 }
resource "terraform_data" "builtin_id_not_null" { count = terraform_data.named.id != null ? 1 : 0 }
resource "terraform_data" "configured" { count = terraform_data.named.input == "web" ? 1 : 0 }
resource "terraform_data" "configured_from_id" { count = terraform_data.derived.input != "" ? 1 : 0 }
resource "terraform_data" "random_result" { count = random_string.suffix.result != "" ? 1 : 0 }
resource "terraform_data" "random_length" { count = random_string.suffix.length > 2 ? 1 : 0 }
resource "terraform_data" "random_default" { count = random_string.suffix.upper ? 1 : 0 }
resource "terraform_data" "data_known" { count = data.cloudinit_config.plain.rendered != "" ? 1 : 0 }
resource "terraform_data" "data_deferred" { count = data.cloudinit_config.fed.rendered != "" ? 1 : 0 }
resource "terraform_data" "data_waiting" { count = data.cloudinit_config.waiting.rendered != "" ? 1 : 0 }
resource "terraform_data" "random_number" { count = random_integer.size.result }
resource "terraform_data" "data_naming_resource" { count = data.cloudinit_config.naming.rendered != "" ? 1 : 0 }
resource "terraform_data" "data_through_local" { count = data.cloudinit_config.relayed.rendered != "" ? 1 : 0 }
resource "terraform_data" "conditional_same" { count = local.id != "" ? 1 : 1 }
resource "terraform_data" "conditional_lists" { count = length(local.id != "" ? ["a"] : ["b"]) }
resource "terraform_data" "conditional_sizes" { count = length(local.id != "" ? ["a"] : []) }
resource "terraform_data" "min_of_length" { count = min(1, length(local.ids)) }
resource "terraform_data" "regex_of_id" { count = can(regex("^[0-9]", local.id)) ? 1 : 0 }
resource "terraform_data" "replace_of_id" { count = replace(local.id, "x", "") != "" ? 1 : 0 }
resource "terraform_data" "startswith_prefixed" { count = startswith("app-${local.id}", "app") ? 1 : 0 }
resource "terraform_data" "length_of_reverse" { count = length(reverse(local.ids)) }
resource "terraform_data" "length_of_chunklist" { count = length(chunklist(local.ids, 1)) }
resource "terraform_data" "lookup_computed_default" { count = lookup({ a = 1 }, "a", length(local.id)) }
resource "terraform_data" "length_of_setsubtract" { count = length(setsubtract(local.ids, ["x"])) }
resource "terraform_data" "contains_known" { count = contains(["x", local.id], "x") ? 1 : 0 }
resource "terraform_data" "flatten_of_objects" { for_each = { for rule in flatten([for i, id in local.ids : [for port in [80] : { key = "${i}-${port}", id = id }]]) : rule.key => rule } }
resource "terraform_data" "grouped" { for_each = { for id in local.ids : "all" => id... } }
resource "terraform_data" "compact_single" { for_each = toset(compact([local.id])) }
resource "terraform_data" "coalesced_map" { for_each = coalesce(null, { a = local.id }) }
resource "terraform_data" "data_argument" { count = data.cloudinit_config.waiting.gzip ? 0 : 1 }
resource "terraform_data" "set_of_ids" { for_each = toset(local.ids) }
resource "terraform_data" "by_index" { for_each = { for i, id in local.ids : i => id } }
resource "terraform_data" "by_id" { for_each = { for id in local.ids : id => true } }
resource "terraform_data" "by_node_id" { for_each = { for node in terraform_data.node : node.id => node } }
resource "terraform_data" "by_input" { for_each = { for node in terraform_data.node : node.input => node.id } }
resource "terraform_data" "by_template" { for_each = { for pair in setproduct(local.ids, [80]) : "${pair[0]}-${pair[1]}" => pair } }
resource "terraform_data" "filtered" { for_each = { for k, v in local.settings : k => v if v != null } }
resource "terraform_data" "filtered_by_key" { for_each = { for k, v in local.settings : k => v if k != "x" } }
resource "terraform_data" "static_map" { for_each = local.settings }
resource "terraform_data" "computed_key" { for_each = { (local.id) = 1 } }
resource "terraform_data" "zipmap_keys" { for_each = zipmap(local.ids, ["a", "b"]) }
resource "terraform_data" "zipmap_values" { for_each = zipmap(["a", "b"], local.ids) }
resource "terraform_data" "merged" { for_each = merge({ a = local.id }, { b = "x" }) }
resource "terraform_data" "merged_spread" { for_each = merge([for i, id in local.ids : { "n${i}" = id }]...) }
resource "terraform_data" "tomap" { for_each = tomap({ a = local.id }) }
resource "terraform_data" "set_of_keys" { for_each = toset(keys(local.settings)) }
resource "terraform_data" "chained" { for_each = terraform_data.team }
resource "terraform_data" "set_of_inputs" { for_each = toset(terraform_data.node[*].input) }
resource "terraform_data" "try_map" { for_each = try(local.nested.map, {}) }
resource "terraform_data" "lookup_map" { for_each = lookup(local.nested, "map", {}) }
resource "terraform_data" "set_if_on" { for_each = var.on ? toset(local.ids) : toset([]) }
resource "terraform_data" "set_if_off" { for_each = var.off ? toset(local.ids) : toset([]) }
resource "terraform_data" "over_set" { for_each = { for i, id in tolist(toset(local.ids)) : i => id } }
resource "terraform_data" "values_splat" { for_each = toset(values(terraform_data.team)[*].id) }
resource "terraform_data" "module_ids" { for_each = toset(module.child.ids) }
resource "terraform_data" "module_names" { for_each = toset(module.child.names) }
