name: wikigate
description: Turns the files in raw/ into checked pull requests to a Markdown wiki.
branding: {icon: book-open, color: blue}

inputs:
  stage:
    description: >-
      `plan` then `publish`, in two jobs, keep the write token away from sources and the model.
      `all` does both in one step. `check` runs the gate on a pull request.
    default: all
  token:
    description: A token for this repository. `plan` and `check` only read.
    default: ${{ github.token }}
  model:
    description: The model's name, or `offline`. Without it, WIKIGATE_MODEL is used.
  api-key:
    description: The model's key. Without it, OPENAI_API_KEY is used.
  base-url:
    description: Any OpenAI-compatible endpoint. Without it, OPENAI_BASE_URL is used.
  sources:
    description: Only these files or folders, one to a line or between commas.
    default: ${{ github.event.inputs.sources }}
  batch:
    description: Put many sources in one pull request.
    default: ${{ github.event.inputs.batch }}
  backfill:
    description: Plan everything pending in batches. Those beyond the cap wait as branches.
    default: ${{ github.event.inputs.backfill }}
  retry:
    description: Also take sources that kept failing.
    default: ${{ github.event.inputs.retry }}
  dry-run:
    description: Show the changes in the job summary, and write nothing.
    default: ${{ github.event.inputs.dry-run }}
  shard:
    description: This job's share of the sources, such as 2/4.
    default: 1/1
  handover:
    description: A folder that you carry from `plan` to `publish` yourself, instead of an artifact.
  extras:
    description: Optional parts to install, such as `ocr`. Give `plan` and `check` the same.
  python:
    description: An interpreter that has wikigate's dependencies. With it, nothing is installed.

outputs:
  opened:
    description: The addresses of the pull requests that were opened, as a JSON list.
    value: ${{ steps.run.outputs.opened }}
  merged:
    description: The addresses of the pull requests that were merged, as a JSON list.
    value: ${{ steps.run.outputs.merged }}
  failures:
    description: How many things failed.
    value: ${{ steps.run.outputs.failures }}

runs:
  using: composite
  steps:
    - id: python
      if: ${{ !inputs.python }}
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.13"

    - id: key
      if: ${{ !inputs.python }}
      shell: bash
      env:
        EXTRAS: ${{ inputs.extras }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$({ python -VV; echo "$RUNNER_TEMP $EXTRAS"; cat pyproject.toml requirements.txt; } | git hash-object --stdin)
        echo "key=wikigate-$RUNNER_OS-$RUNNER_ARCH-$hash" >> "$GITHUB_OUTPUT"

    # Any job can write to the cache, so the one that is kept apart from sources restores nothing.
    - id: cache
      if: ${{ !inputs.python && inputs.stage != 'publish' }}
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/wikigate/venv
        key: ${{ steps.key.outputs.key }}

    - name: Install
      if: ${{ !inputs.python && steps.cache.outputs.cache-hit != 'true' }}
      shell: bash
      env:
        EXTRAS: ${{ inputs.extras }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        python -m venv "$RUNNER_TEMP/wikigate/venv"
        "$RUNNER_TEMP/wikigate/venv/bin/python" -m pip install --quiet --no-compile \
          --disable-pip-version-check --constraint requirements.txt ".${EXTRAS:+[$EXTRAS]}"

    - if: ${{ inputs.stage == 'publish' && !inputs.handover }}
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        pattern: wikigate-handover-*
        path: ${{ runner.temp }}/wikigate/handover

    - id: run
      name: wikigate
      shell: bash
      env:
        STAGE: ${{ inputs.stage }}
        PYTHON: ${{ inputs.python || format('{0}/wikigate/venv/bin/python', runner.temp) }}
        PYTHONPATH: ${{ github.action_path }}/pipeline
        XDG_CACHE_HOME: ${{ runner.temp }}/wikigate/cache
        GITHUB_TOKEN: ${{ inputs.token }}
        WIKIGATE_MODEL: ${{ inputs.model || env.WIKIGATE_MODEL }}
        OPENAI_API_KEY: ${{ inputs.api-key || env.OPENAI_API_KEY }}
        OPENAI_BASE_URL: ${{ inputs.base-url || env.OPENAI_BASE_URL }}
        INPUT_SOURCES: ${{ inputs.sources }}
        INPUT_BATCH: ${{ inputs.batch }}
        INPUT_BACKFILL: ${{ inputs.backfill }}
        INPUT_RETRY: ${{ inputs.retry }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_HANDOVER: ${{ inputs.handover || format('{0}/wikigate/handover', runner.temp) }}
      # -P keeps the workspace's files from being imported; exec lets a time-out reach wikigate.
      run: exec "$PYTHON" -P -m wikigate action "$STAGE"

    - if: ${{ always() && inputs.stage == 'plan' && !inputs.handover }}
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: wikigate-handover-${{ strategy.job-index }}
        path: ${{ runner.temp }}/wikigate/handover
        retention-days: 1
        overwrite: true
