#!/usr/bin/env bash
set -euo pipefail
python3 -c 'import boto3; boto3.client("logs", region_name="us-west-2").create_log_group(logGroupName="/audit")'
