# shellcheck shell=bash
# Sourced from the repository's root: installs the .NET SDK and Mono, and puts them on the PATH.
tools=$(scripts/install-dotnet)
export DOTNET_ROOT=$tools/sdk/lib/dotnet
export PATH=$DOTNET_ROOT:$PATH:$tools/mono/bin
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
# No build server outlives the script.
export MSBUILDDISABLENODEREUSE=1 DOTNET_CLI_USE_MSBUILD_SERVER=0 UseSharedCompilation=false
