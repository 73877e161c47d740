package ignored

func above() { bad() }

//retrylint:file-ignore nobad the whole file

func below() { bad() }
