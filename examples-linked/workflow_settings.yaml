# The finance team's project. It reads a table that examples/ builds.
defaultProject: acme-shop
defaultLocation: EU
defaultDataset: finance
dataformCoreVersion: 3.0.62
