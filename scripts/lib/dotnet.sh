# shellcheck shell=bash
# The .NET SDK. Debian has none, so it comes from conda-forge unless one is on the PATH.

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_LTTNG=0

# Installs it if it can, and fails if it is still missing.
have_dotnet() {
  if command -v dotnet >/dev/null; then return; fi
  export DOTNET_ROOT=$PWD/build/dotnet/lib/dotnet
  if [[ ! -d $DOTNET_ROOT ]] && command -v micromamba >/dev/null; then
    echo "Installing the .NET SDK in build/dotnet" >&2
    micromamba create -y -q -p "$PWD/build/dotnet" --override-channels -c conda-forge dotnet-sdk=8 >&2
  fi
  PATH=$DOTNET_ROOT:$PATH
  [[ -d $DOTNET_ROOT ]]
}

# build_csharp PROJECT_FOLDER leaves its program in build/csharp/bin/PROJECT/release.
build_csharp() {
  dotnet build "$1" -c Release --artifacts-path build/csharp --disable-build-servers -v quiet >&2
}
