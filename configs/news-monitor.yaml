# Follow news sites, and see new articles within minutes:
#
#   tiercel crawl --watch --config configs/news-monitor.yaml --seeds sites.txt

scope:
  # Front pages, sections and their articles, but not the archives behind them.
  max_depth: 3
  exclude:
    - '/(login|subscribe|search)([/?]|$)'
    - '[?&](replytocom|share)='

fetch:
  delay: 1s
  timeout: 15s

layers:
  realtime: {interval: 15m, min_interval: 1m, max_pages: 500}
  daily: {interval: 12h, min_interval: 15m}
  base: {interval: 14d, min_interval: 12h}
  # `tiercel simulate` shows what another budget would cost and give.
  budget: 100000
  pins:
    # Front pages and feeds announce whatever is new.
    - {match: '^https?://[^/]+/$', layer: realtime}
    - {match: '/(feed|rss|atom)(\.xml)?/?$', layer: realtime}

pagerank:
  interval: 5m

history:
  keep: 2w
