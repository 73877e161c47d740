- id: retrylint
  name: retrylint
  description: Report unsafe retry code in Go packages.
  language: golang
  entry: retrylint
  files: (\.go|(^|/)(go\.(mod|work)|\.retrylint\.yml))$
  # A change to one file can cause a finding in another, so the whole module is analysed.
  pass_filenames: false
