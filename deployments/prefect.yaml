# The nightly refresh on a work pool; docs/operations.md has the steps. The worker runs the installed package.
name: seedline

# Reads the schedule and the paths from Seedline's settings, as `seedline serve` does.
build:
  - seedline.flows.schedule.nightly:
      id: plan

pull: []

deployments:
  - name: nightly-pool
    entrypoint: seedline.flows.refresh.refresh
    parameters:
      warehouse: "{{ plan.parameters.warehouse }}"
      config: "{{ plan.parameters.config }}"
    schedules:
      - cron: "{{ plan.cron }}"
        timezone: "{{ plan.time_zone }}"
    concurrency_limit:
      limit: 1
      collision_strategy: ENQUEUE
    work_pool:
      name: seedline
