# Each alert is quiet for a healthy half hour, and fires in the next.
rule_files: [../../deploy/alerts.yml]
tests:
  - name: PyramidRaceDown
    interval: 1m
    input_series:
      - series: 'up{job="pyramid-race", instance="a"}'
        values: 1x30 0x30
    alert_rule_test:
      - { eval_time: 29m, alertname: PyramidRaceDown }
      - eval_time: 60m
        alertname: PyramidRaceDown
        exp_alerts:
          - exp_labels: { severity: page, job: pyramid-race, instance: a }
            exp_annotations:
              summary: a does not answer.

  - name: PyramidRaceNotReady
    interval: 1m
    input_series:
      - series: 'pyramid_ready{job="pyramid-race", instance="a"}'
        values: 1x30 0x30
    alert_rule_test:
      - { eval_time: 29m, alertname: PyramidRaceNotReady }
      - eval_time: 60m
        alertname: PyramidRaceNotReady
        exp_alerts:
          - exp_labels: { severity: page, job: pyramid-race, instance: a }
            exp_annotations:
              summary: a has lost its database or Redis. Its log says which.

  - name: PyramidRaceRoomsFailing
    interval: 1m
    input_series:
      - series: 'pyramid_room_failures_total{job="pyramid-race", instance="a"}'
        values: 0x55 1x5
    alert_rule_test:
      - { eval_time: 29m, alertname: PyramidRaceRoomsFailing }
      - eval_time: 60m
        alertname: PyramidRaceRoomsFailing
        exp_alerts:
          - exp_labels: { severity: ticket, job: pyramid-race, instance: a }
            exp_annotations:
              summary: A fault ended a room on a. Its log has the trace.

  - name: PyramidRaceMovesSlow
    interval: 1m
    input_series:
      - series: 'pyramid_acknowledgement_seconds_bucket{job="pyramid-race", instance="a", le="0.01"}'
        values: 0+100x30 3000x30
      - series: 'pyramid_acknowledgement_seconds_bucket{job="pyramid-race", instance="a", le="1.0"}'
        values: 0+100x61
      - series: 'pyramid_acknowledgement_seconds_bucket{job="pyramid-race", instance="a", le="+Inf"}'
        values: 0+100x61
    alert_rule_test:
      - { eval_time: 29m, alertname: PyramidRaceMovesSlow }
      - eval_time: 60m
        alertname: PyramidRaceMovesSlow
        exp_alerts:
          - exp_labels: { severity: ticket, job: pyramid-race, instance: a }
            exp_annotations:
              summary: One move in 100 waits over 100 ms on a.

  - name: PyramidRaceOverloaded
    interval: 1m
    input_series:
      - series: 'pyramid_loop_lag_seconds_bucket{job="pyramid-race", instance="a", le="0.01"}'
        values: 0+100x30 3000x30
      - series: 'pyramid_loop_lag_seconds_bucket{job="pyramid-race", instance="a", le="1.0"}'
        values: 0+100x61
      - series: 'pyramid_loop_lag_seconds_bucket{job="pyramid-race", instance="a", le="+Inf"}'
        values: 0+100x61
    alert_rule_test:
      - { eval_time: 29m, alertname: PyramidRaceOverloaded }
      - eval_time: 60m
        alertname: PyramidRaceOverloaded
        exp_alerts:
          - exp_labels: { severity: ticket, job: pyramid-race, instance: a }
            exp_annotations:
              summary: a is short of CPU. Add a node.

  - name: PyramidRaceFull
    interval: 1m
    input_series:
      - series: 'pyramid_refusals_total{job="pyramid-race", instance="a", code="server_full"}'
        values: 0x30 1+1x30
    alert_rule_test:
      - { eval_time: 29m, alertname: PyramidRaceFull }
      - eval_time: 60m
        alertname: PyramidRaceFull
        exp_alerts:
          - exp_labels: { severity: ticket, job: pyramid-race, instance: a, code: server_full }
            exp_annotations:
              summary: a is turning players away.

  - name: PyramidRaceFilesShort
    interval: 1m
    input_series:
      - series: 'process_open_fds{job="pyramid-race", instance="a"}'
        values: 100x30 900x30
      - series: 'process_max_fds{job="pyramid-race", instance="a"}'
        values: 1000x61
    alert_rule_test:
      - { eval_time: 29m, alertname: PyramidRaceFilesShort }
      - eval_time: 60m
        alertname: PyramidRaceFilesShort
        exp_alerts:
          - exp_labels: { severity: ticket, job: pyramid-race, instance: a }
            exp_annotations:
              summary: a is near its limit of open files.

  - name: PyramidRaceLinksBreaking
    interval: 1m
    input_series:
      - series: 'pyramid_link_breaks_total{job="pyramid-race", instance="a"}'
        values: 0x10 2x20 3+1x30
    alert_rule_test:
      - { eval_time: 29m, alertname: PyramidRaceLinksBreaking }
      - eval_time: 60m
        alertname: PyramidRaceLinksBreaking
        exp_alerts:
          - exp_labels: { severity: ticket, job: pyramid-race, instance: a }
            exp_annotations:
              summary: a keeps losing messages between nodes. Look at Redis.

  - name: PyramidRaceClusterSplit
    interval: 1m
    input_series:
      - series: 'pyramid_nodes{job="pyramid-race", instance="a"}'
        values: 2x30 1x30
      - series: 'pyramid_nodes{job="pyramid-race", instance="b"}'
        values: 2x30 1x30
    alert_rule_test:
      - { eval_time: 29m, alertname: PyramidRaceClusterSplit }
      - eval_time: 60m
        alertname: PyramidRaceClusterSplit
        exp_alerts:
          - exp_labels: { severity: page, job: pyramid-race }
            exp_annotations:
              summary: Not all nodes see each other. They must share one Redis and database number.
