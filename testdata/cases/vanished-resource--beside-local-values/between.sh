# An emptied emulator looks to the provider like another account.
curl -fsS -X POST "$AWS_ENDPOINT_URL/moto-api/reset" >/dev/null
