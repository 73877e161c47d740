package a

//retrylint:file-ignore nokey the server drops duplicates

// retrylint:ignore comments are explained in the manual.
func f() {
	//retrylint:ignore nokey,notimeout a reason
	//retrylint:ignore nokey, notimeout a reason
	//retrylint:ignore nokey // a reason

	_ = 0 /* want `gives no reason` */                                       //retrylint:ignore nokey
	_ = 0 /* want `gives no reason` */                                       //retrylint:ignore nokey, notimeout
	_ = 0 /* want `gives no reason` */                                       //retrylint:file-ignore nokey //
	_ = 0 /* want `names no rule` */                                         //retrylint:ignore
	_ = 0 /* want `unknown rule "nokeys"; the rules are nokey, notimeout` */ //retrylint:ignore notimeout,nokeys a reason
	_ = 0 /* want `"//retrylint:disable" is no directive` */                 //retrylint:disable nokey a reason
	_ = 0 /* want `the space after //` */                                    // retrylint:ignore nokey a reason
}
