# Prometheus rules, for a scrape job called pyramid-race.
groups:
  - name: pyramid-race
    rules:
      - alert: PyramidRaceDown
        expr: up{job="pyramid-race"} == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: PyramidRaceNotReady
        expr: pyramid_ready == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} has lost its database or Redis. Its log says which."

      - alert: PyramidRaceRoomsFailing
        expr: increase(pyramid_room_failures_total[10m]) > 0
        labels: { severity: ticket }
        annotations:
          summary: "A fault ended a room on {{ $labels.instance }}. Its log has the trace."

      - alert: PyramidRaceMovesSlow
        expr: histogram_quantile(0.99, rate(pyramid_acknowledgement_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "One move in 100 waits over 100 ms on {{ $labels.instance }}."

      - alert: PyramidRaceOverloaded
        expr: histogram_quantile(0.9, rate(pyramid_loop_lag_seconds_bucket[5m])) > 0.05
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} is short of CPU. Add a node."

      - alert: PyramidRaceFull
        expr: rate(pyramid_refusals_total{code="server_full"}[5m]) > 0
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} is turning players away."

      - alert: PyramidRaceFilesShort
        expr: process_open_fds{job="pyramid-race"} / process_max_fds{job="pyramid-race"} > 0.8
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} is near its limit of open files."

      - alert: PyramidRaceLinksBreaking
        expr: increase(pyramid_link_breaks_total[5m]) > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} keeps losing messages between nodes. Look at Redis."

      - alert: PyramidRaceClusterSplit
        expr: min by (job) (pyramid_nodes) < count by (job) (pyramid_nodes)
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Not all nodes see each other. They must share one Redis and database number.
