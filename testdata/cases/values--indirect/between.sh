#!/usr/bin/env bash
# The image pipeline publishes a newer image.
python3 - <<'PY'
import boto3
boto3.client('ec2', region_name='us-west-2').register_image(Name='base-2026-02', RootDeviceName='/dev/sda1')
boto3.client('ssm', region_name='us-west-2').put_parameter(Name='/images/base/latest', Value='{"image_id":"ami-22222222"}', Type='String', Overwrite=True)
PY
