package cli

type journeyCmd struct{}
