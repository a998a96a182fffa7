# Audit a site of your own for duplicates, wrong canonicals and broken links:
#
#   tiercel crawl --config configs/site-audit.yaml https://www.example.com/
#   tiercel audit
#   tiercel dupes
#
# For a CI gate, crawl into a new database each time (--db). A reused one keeps
# pages that nothing links to any more, and their faults would fail the build.

scope:
  # Subdomains often hold forgotten copies of the main site.
  hosts: domains
  follow_nofollow: true
  # Request links to files too, to find the broken ones.
  skip_extensions: []

fetch:
  # Faster than is polite to a stranger's server.
  per_host: 8
  delay: 20ms
  # For a staging site behind a login:
  # sites:
  #   - {host: staging.example.com, user: audit, password_env: STAGING_PASSWORD}

dedup:
  # An audit should list every copy, not learn to avoid them.
  learn_params: false

history:
  keep: 0 # for ever, to compare one audit with the next
