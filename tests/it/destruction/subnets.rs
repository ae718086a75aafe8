//! `subnet-overlap`.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{NONE, judge};
use crate::support::{PlanBuilder, Resource, findings, found, seeded};

fn at(range: &str) -> Value {
    json!({"vpc_id": "vpc-1", "cidr_block": range})
}

fn new(range: &str) -> Resource {
    Resource::create("aws_subnet.new", at(range))
}

fn vpc() -> Resource {
    Resource::unchanged(
        "aws_vpc.main",
        json!({"id": "vpc-1", "cidr_block": "10.0.0.0/16", "ipv6_cidr_block": "2001:db8::/56"}),
    )
}

#[test]
fn what_becomes_of_the_old_subnet_decides() {
    let beside = |actions, after| {
        judge(
            "subnet-overlap",
            [Resource::new("aws_subnet.old", actions, at("10.0.0.0/20"), after), new("10.0.1.0/24")],
        )
    };
    assert_eq!(beside(&["forget"], Value::Null), ["error aws_subnet.new"]);
    assert_eq!(beside(&["delete"], Value::Null), ["warning aws_subnet.new"]);
    assert_eq!(
        judge("subnet-overlap", [Resource::delete("aws_subnet.old", at("10.0.1.0/24")), new("10.0.1.0/24")]),
        NONE
    );
}

#[test]
fn its_own_old_range_is_in_the_way_only_if_it_is_created_first() {
    let resized = |actions| {
        judge("subnet-overlap", [Resource::new("aws_subnet.a", actions, at("10.0.0.0/24"), at("10.0.0.0/23"))])
    };
    assert_eq!(resized(&["delete", "create"]), NONE);
    assert_eq!(resized(&["create", "delete"]), ["error aws_subnet.a"]);
}

#[test]
fn only_a_wholly_known_space_can_be_left() {
    let extension = |after, unknown| {
        Resource::create("aws_vpc_ipv4_cidr_block_association.more", after).change("after_unknown", unknown)
    };
    let beside = |extension| judge("subnet-overlap", [vpc(), extension, new("10.1.0.0/24")]);
    assert_eq!(beside(extension(at("10.2.0.0/16"), json!({}))), ["error aws_subnet.new"]);
    assert_eq!(beside(extension(json!({"vpc_id": "vpc-1"}), json!({"cidr_block": true}))), NONE);
    assert_eq!(beside(extension(json!({"cidr_block": "10.1.0.0/16"}), json!({"vpc_id": true}))), NONE);
    assert_eq!(judge("subnet-overlap", [new("10.1.0.0/24")]), NONE);
}

#[test]
fn ipv6_ranges_count() {
    let subnet = |name: &str, range| {
        Resource::create(&format!("aws_subnet.{name}"), json!({"vpc_id": "vpc-1", "ipv6_cidr_block": range}))
    };
    assert_eq!(
        judge("subnet-overlap", [vpc(), subnet("a", "2001:db8:0:1::/64"), subnet("b", "2001:db8:0:2::/64")]),
        NONE
    );
    assert_eq!(
        judge("subnet-overlap", [vpc(), subnet("a", "2001:db8:0:1::/64"), subnet("b", "2001:DB8:0:1:0::/64")]).len(),
        1
    );
    assert_eq!(judge("subnet-overlap", [vpc(), subnet("a", "2001:db8:0:100::/64")]), ["error aws_subnet.a"]);
}

#[test]
fn one_resource_can_overlap_itself() {
    let inline = |second| {
        let subnets = json!([{"address_prefixes": ["10.0.0.0/23"]}, {"address_prefixes": [second]}]);
        let network =
            json!({"name": "main", "resource_group_name": "shop", "address_space": ["10.0.0.0/16"], "subnet": subnets});
        judge("subnet-overlap", [Resource::create("azurerm_virtual_network.main", network)])
    };
    assert_eq!(inline("10.0.1.0/24"), ["error azurerm_virtual_network.main"]);
    assert_eq!(inline("10.0.2.0/24"), NONE);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_subnets_named_are_those_that_share_an_address(drawn in prop::collection::vec((0u32..256, 0u32..5), 1..12)) {
        let spans: Vec<_> = drawn.iter().map(|&(start, bits)| (start >> bits << bits, bits)).collect();
        let address = |n| format!("aws_subnet.s[{n}]");
        let subnets = spans.iter().enumerate().map(|(n, (start, bits))| Resource::create(&address(n), at(&format!("10.0.{start}.0/{}", 24 - bits))));
        let report = PlanBuilder::of(subnets).audit();
        let named = findings(&report, "subnet-overlap").into_iter().flat_map(|finding| finding.address.iter().chain(&finding.related));
        let meet = |a: usize, b: usize| spans[a].0 < spans[b].0 + (1 << spans[b].1) && spans[b].0 < spans[a].0 + (1 << spans[a].1);
        let expected = (0..spans.len()).filter(|&a| (0..spans.len()).any(|b| a != b && meet(a, b))).map(address);
        prop_assert_eq!(named.map(ToString::to_string).collect::<BTreeSet<_>>(), expected.collect::<BTreeSet<_>>());
    }
}

#[test]
fn a_range_that_passes_to_a_subnet_of_another_name_is_a_race() {
    let named = |name| json!({"name": name, "resource_group_name": "shop", "virtual_network_name": "main", "address_prefixes": ["10.0.1.0/24"]});
    let passed = |name| {
        let pair =
            [Resource::delete("azurerm_subnet.old", named("web")), Resource::create("azurerm_subnet.new", named(name))];
        let block = json!({"address": "azurerm_subnet.new", "mode": "managed", "type": "azurerm_subnet", "name": "new", "provider_config_key": "azurerm"});
        let plan = PlanBuilder::of(pair).with("configuration", json!({"root_module": {"resources": [block]}}));
        found(&plan.audit(), "subnet-overlap")
    };
    assert_eq!(passed("frontend"), ["warning azurerm_subnet.new"]);
    assert_eq!(passed("web"), NONE);
    let renamed =
        |actions| judge("subnet-overlap", [Resource::new("azurerm_subnet.s", actions, named("a"), named("b"))]);
    assert_eq!(renamed(&["create", "delete"]), ["error azurerm_subnet.s"]);
    assert_eq!(renamed(&["delete", "create"]), NONE);
}

#[test]
fn a_data_source_yields_to_what_the_plan_does_with_the_same_object() {
    let verdict = |data_type: &str, values: Value, resources: Vec<Resource>| {
        let read = json!({"address": format!("data.{data_type}.d"), "mode": "data", "type": data_type, "name": "d", "values": values});
        let state = json!({"values": {"root_module": {"resources": [read]}}});
        found(&PlanBuilder::of(resources).with("prior_state", state).audit(), "subnet-overlap")
    };
    let resized = Resource::replace("aws_subnet.a", at("10.0.0.0/24"), at("10.0.0.0/23"), "cidr_block");
    assert_eq!(verdict("aws_subnet", at("10.0.0.0/24"), vec![resized]), NONE);
    let network = json!({"id": "vpc-1", "cidr_block_associations": [{"cidr_block": "10.0.0.0/16"}]});
    let extension = Resource::create("aws_vpc_ipv4_cidr_block_association.more", at("10.1.0.0/16"));
    assert_eq!(verdict("aws_vpc", network.clone(), vec![new("10.1.0.0/24")]), ["error aws_subnet.new"]);
    assert_eq!(verdict("aws_vpc", network, vec![extension, new("10.1.0.0/24")]), NONE);
}
