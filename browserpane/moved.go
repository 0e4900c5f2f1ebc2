package browserpane

// Wish is the former name of DescribeOptions.
type Wish = DescribeOptions
