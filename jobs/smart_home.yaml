# Gets a simulated home ready for the morning, then reads the devices back to see that they obeyed.
#   mcp-run smart_home.yaml --var degrees=22
# The devices' state is in out/home.json, beside this file.
name: Morning at home
model: ${MCP_RUN_MODEL:-local}

vars:
  degrees: 24

servers:
  home:
    module: mcprun_servers.home
    args: [out/home.json]
    writes:
      set_air_conditioner: 18 <= args.degrees <= 26
      "*_curtains": true
    repeatable: ["set_*", "*_curtains"]

tasks:
  - id: morning
    call:
      - {tool: open_curtains}
      - {tool: set_air_conditioner, args: {degrees: "{{ vars.degrees }}"}}

  - id: confirm
    needs: morning
    call: {tool: get_devices}
    tools: []
    prompt: What is the current state of the devices? Answer in one sentence.
    expect:
      grounded: true
      that:
        - calls[0].data.air_conditioner_degrees == vars.degrees
        - calls[0].data.curtains == "open"
