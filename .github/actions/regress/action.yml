name: Strength regression
description: Builds two revisions of a board game engine, and fails if the new one is weaker.

inputs:
  run:
    description: The engine's command line, in a copy of each revision
    required: true
  games:
    description: The games to play, set apart by spaces
    required: true
  build:
    description: The shell command that builds the engine there
    default: ""
  base:
    description: The revision to compare against. By default, the commit that the pull request is merged into
    default: ""
  flags:
    description: More flags of `plyline-referee regress`, quoted as for a shell
    default: ""
  artifact:
    description: The name under which the reports are kept
    default: regress-reports
  upload-journals:
    description: Whether to keep the journals too. They hold every option's value, secrets included
    default: "false"

runs:
  using: composite
  steps:
    - id: referee
      shell: bash
      run: '"$GITHUB_ACTION_PATH/steps.sh" identify'
    - id: cached
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/plyline
        key: plyline-referee-${{ runner.os }}-${{ runner.arch }}-${{ steps.referee.outputs.checksum }}
    - if: steps.cached.outputs.cache-hit != 'true'
      shell: bash
      env:
        PLYLINE_ACTION_REPOSITORY: ${{ github.action_repository }}
        PLYLINE_ACTION_RELEASE: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/steps.sh" install'
    # Saved now, since a job that fails saves nothing at its end.
    - if: steps.cached.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/plyline
        key: ${{ steps.cached.outputs.cache-primary-key }}
    - uses: actions/cache@v6
      with:
        path: ${{ steps.referee.outputs.openings }}
        key: plyline-openings-${{ github.run_id }}-${{ inputs.artifact }}
        restore-keys: plyline-openings-
    - shell: bash
      env:
        PLYLINE_ACTION_RUN: ${{ inputs.run }}
        PLYLINE_ACTION_GAMES: ${{ inputs.games }}
        PLYLINE_ACTION_BUILD: ${{ inputs.build }}
        PLYLINE_ACTION_BASE: ${{ inputs.base }}
        PLYLINE_ACTION_FLAGS: ${{ inputs.flags }}
        PLYLINE_ACTION_PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PLYLINE_ACTION_PULL_HEAD: ${{ github.event.pull_request.head.sha }}
      run: '"$GITHUB_ACTION_PATH/steps.sh" play'
    # Anyone who can read the repository can download an artifact, so only the reports go into it.
    - if: always()
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: |
          ${{ runner.temp }}/regress-reports/*.html
          ${{ runner.temp }}/regress-reports/*.json
          ${{ runner.temp }}/regress-reports/*.xml
    - if: always() && inputs.upload-journals == 'true'
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}-journals
        path: ${{ runner.temp }}/regress-reports/*.jsonl
