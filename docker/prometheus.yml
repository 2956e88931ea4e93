scrape_configs:
  - job_name: trihit
    scrape_interval: 5s
    static_configs:
      - targets: [replica-1:9341, replica-2:9341, replica-3:9341]
