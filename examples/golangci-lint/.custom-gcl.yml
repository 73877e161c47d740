# "golangci-lint custom" reads this file, and builds ./custom-gcl with retrylint in it.
version: v2.15.0
plugins:
  - module: github.com/retrylint/retrylint
    import: github.com/retrylint/retrylint/plugin
    path: ../retrylint # your clone; for a release, write "version: vX.Y.Z" instead
