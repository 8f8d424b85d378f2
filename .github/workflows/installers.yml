name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    # The oldest system on offer, since a bundle runs only on its builder's C library or a later one.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - run: packaging/check-linux
      - uses: actions/upload-artifact@v4
        with: { name: linux, path: dist/*.tar.gz, if-no-files-found: error }

  windows:
    runs-on: windows-2022
    env:
      SIGNING: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - run: python -m pip install --requirement requirements.lock
      - run: |
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"
      - run: pyinstaller --noconfirm packaging/cdm-desktop.spec
      - name: Sign the programs
        if: env.SIGNING == 'true'
        env:
          WINDOWS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: packaging/windows/sign.ps1 dist/cdm-desktop/*.exe
      - run: python packaging/windows/installer.py dist/cdm-desktop build/cdm-desktop/icon.ico dist
      - name: Sign the installer
        if: env.SIGNING == 'true'
        env:
          WINDOWS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: packaging/windows/sign.ps1 dist/*-setup.exe
      - name: Install, and run the self-test
        run: |
          Start-Process (Get-Item dist/*-setup.exe) /S -Wait
          $program = "$env:LOCALAPPDATA\Programs\CDM Desktop\cdm-desktop.exe"
          $env:PATH = "$env:SystemRoot\System32"
          $test = Start-Process $program "--self-test self-test" -Wait -PassThru
          Get-Content self-test/self-test.json
          exit $test.ExitCode
      - uses: actions/upload-artifact@v4
        with: { name: windows, path: dist/*-setup.exe, if-no-files-found: error }

  macos:
    strategy:
      fail-fast: false
      matrix:
        # Apple silicon, then Intel.
        system: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    env:
      MACOS_SIGNING_IDENTITY: ${{ secrets.MACOS_SIGNING_IDENTITY }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - run: python -m pip install --requirement requirements.lock
      - name: Unlock the signing key
        if: env.MACOS_SIGNING_IDENTITY != ''
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/key.p12"
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings -t 7200 "$keychain"
          security unlock-keychain -p "$PASSWORD" "$keychain"
          security import "$RUNNER_TEMP/key.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain"
      - run: pyinstaller --noconfirm packaging/cdm-desktop.spec
      - run: packaging/macos/disk-image
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
      - name: Mount, and run the self-test
        run: |
          hdiutil attach dist/*.dmg -mountpoint mounted -nobrowse
          trap 'cat self-test/self-test.json' EXIT
          PATH=/nowhere "mounted/CDM Desktop.app/Contents/MacOS/cdm-desktop" --self-test "$PWD/self-test"
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.system }}", path: dist/*.dmg, if-no-files-found: error }
