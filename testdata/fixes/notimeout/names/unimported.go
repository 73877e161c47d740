package names

func Unimported(url string) error {
	_, err := client.Get(url)
	return err
}
