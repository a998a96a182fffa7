# Audit a site of your own:
#
#   tiercel crawl --config configs/site-audit.yaml https://www.example.com/
#   tiercel audit
#   tiercel audit --out report.html
#
# For a CI gate, crawl into a new database each time (--db), and give the last
# good one to `tiercel audit --baseline`.

audit:
  resources: true
  # Links to other sites are asked for at the pace that is set below, so slow that
  # down before you turn this on. A gate then depends on other people's servers.
  external: false

scope:
  # Subdomains often hold forgotten copies of the main site.
  hosts: domains
  # Request links to files too, to find the broken ones.
  skip_extensions: []
  # Links that are nofollow, or that do something, stay skipped: on a wiki or a
  # shop they have no end. The audit says how many it could not judge.

fetch:
  # Faster than the default, which is meant for a stranger's server.
  per_host: 4
  delay: 50ms
  # For a staging site behind a login, which is sent to that host alone:
  # sites:
  #   - {host: staging.example.com, user: audit, password_env: STAGING_PASSWORD}

# Values to take from each page, for the view extracted:
# extract:
#   - {name: price, selector: .price}
#   - {name: image, selector: "meta[property='og:image']", attribute: content}
