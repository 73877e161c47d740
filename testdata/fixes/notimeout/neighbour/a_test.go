package neighbour

// No import of the package may have this name.
var retrykit = 1
