# Keep one clean copy of each page of many sites, for a search index or a corpus:
#
#   tiercel crawl --config configs/search-corpus.yaml --seeds sites.txt
#   tiercel export --format jsonl --out corpus.jsonl

scope:
  hosts: domains
  # No single site should swamp the corpus.
  max_pages_per_host: 100000
  exclude:
    - '/(login|logout|signup|cart|checkout)([/?]|$)'
    - '[?&](sort|order|replytocom)='

fetch:
  # Tell site owners who you are and how to reach you:
  # user_agent: examplebot/1.0 (+https://example.com/bot)
  concurrency: 256
  delay: 1s

content:
  exclude: ['#comments', .cookie-banner, .related-posts]

layers:
  # A corpus can be a few hours behind.
  realtime: {interval: 12h, min_interval: 2h, max_pages: 1000}
  daily: {interval: 7d, min_interval: 12h}
  base: {interval: 60d, min_interval: 7d}

pagerank:
  interval: 1h

history:
  # Whatever follows the changes view must catch up within this time.
  keep: 90d
