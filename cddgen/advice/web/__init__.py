"""The counsellor's page and its JSON API. Only `serving` can be imported without the extra."""
