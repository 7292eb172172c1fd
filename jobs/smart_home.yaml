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

system: You control a smart home with the tools. Answer in one sentence.
limits: {tool_calls: 4}

tasks:
  - id: morning
    prompt: Set the air conditioner to {{ vars.degrees }} degrees and open the curtains.
    expect:
      calls:
        - {tool: set_air_conditioner, args: {degrees: "{{ vars.degrees }}"}}
        - open_curtains
      never: [close_curtains, set_lights]

  - id: confirm
    needs: morning
    prompt: What is the current state of the devices?
    tools: [get_devices]
    expect:
      calls: [get_devices]
      grounded: true
      that:
        - calls[0].data.air_conditioner_degrees == vars.degrees
        - calls[0].data.curtains == "open"
