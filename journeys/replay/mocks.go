package replay

// A result says where a mock stood in for the server, since the run proves nothing about the server there.
func (r *Run) warnOfMocks() {
	for _, mock := range r.page.Mocks() {
		if mock.Hits > 0 {
			r.warnf("mocked: %s", mock.Text)
		}
	}
}

func (r *Run) warnOfIdleMocks() {
	for _, mock := range r.page.Mocks() {
		if mock.Hits == 0 {
			r.warnf("no request matched the mock: %s", mock.Text)
		}
	}
}
