package consumererror

func NewPermanent(error) error { return nil }
