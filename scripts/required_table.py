"""Writes the `required` knowledge tables from the providers' schemas.

Usage: terraform providers schema -json | python3 scripts/required_table.py
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parent.parent / "src/knowledge/data"
PROVIDERS = ("aws", "google", "azurerm")
HEADER = "# Required top-level ids and names. Written by scripts/required_table.py from the provider's schema.\n"

NAMES_AN_OBJECT = re.compile(
    r"(.*_)?(id|arn|name|identifier)s?"
    r"|bucket|role|user|group|cluster|network|subnetwork|instance|project|topic|subscription|secret|repository"
    r"|key_ring|crypto_key|managed_zone|router|rule|family|queue_url|execution_role|service_role|subnets"
)

# An empty name is the zone's apex in a DNS record, and the anonymous user in MySQL.
MAY_BE_EMPTY = re.compile(
    r"(aws_route53_record|aws_lightsail_domain_entry|google_sql_user|azurerm_(private_)?dns_.*_record)\.name"
    r"|.*\.(display|friendly|first|last|given|family)_name"
)

# Optional in the schema only because a rarer argument can stand in.
NEEDED_IF_SET = {"aws_nat_gateway.subnet_id", "aws_route_table_association.subnet_id"}


def required_names(resource_type: str, block: dict[str, Any]) -> list[str]:
    return [
        name
        for name, attribute in block.get("attributes", {}).items()
        if (attribute.get("required") or f"{resource_type}.{name}" in NEEDED_IF_SET)
        and attribute.get("type") in ("string", ["list", "string"], ["set", "string"])
        and NAMES_AN_OBJECT.fullmatch(name)
        and not MAY_BE_EMPTY.fullmatch(f"{resource_type}.{name}")
    ]


def main() -> None:
    for source, schema in json.load(sys.stdin)["provider_schemas"].items():
        if (folder := source.rsplit("/", 1)[-1]) in PROVIDERS:
            rows = {name: required_names(name, kind["block"]) for name, kind in schema["resource_schemas"].items()}
            lines = [f"{name} = {json.dumps(names)}\n" for name, names in sorted(rows.items()) if names]
            (DATA / folder / "required.toml").write_text(HEADER + "".join(lines))


if __name__ == "__main__":
    main()
