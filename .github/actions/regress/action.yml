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
    description: The revision to compare against
    default: ${{ github.event.pull_request.base.sha }}
  flags:
    description: More flags of `plyline-referee regress`, quoted as for a shell
    default: ""
  artifact:
    description: The name under which the journals and reports are kept
    default: regress-reports

runs:
  using: composite
  steps:
    - id: referee
      shell: bash
      run: '"$GITHUB_ACTION_PATH/steps.sh" identify'
    - id: cached
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/plyline
        key: plyline-referee-${{ runner.os }}-${{ runner.arch }}-${{ steps.referee.outputs.checksum }}
    - if: steps.cached.outputs.cache-hit != 'true'
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        RELEASE: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/steps.sh" install'
    # Saved now, since a job that fails saves nothing at its end.
    - if: steps.cached.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/plyline
        key: ${{ steps.cached.outputs.cache-primary-key }}
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/plyline-cache/plyline/openings
        key: plyline-openings-${{ github.run_id }}-${{ inputs.artifact }}
        restore-keys: plyline-openings-
    - shell: bash
      env:
        RUN: ${{ inputs.run }}
        GAMES: ${{ inputs.games }}
        BUILD: ${{ inputs.build }}
        BASE: ${{ inputs.base }}
        FLAGS: ${{ inputs.flags }}
      run: '"$GITHUB_ACTION_PATH/steps.sh" play'
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/regress-reports
