// Package gateway holds the tools through which an agent uses one thread's browser.
//
// With its subpackages it guarantees, with a test for each:
//   - A request needs a thread's token, and reaches only that thread. One with a foreign Host, or from a web page,
//     is refused whatever its token.
//   - A step that can change something runs only after the person has allowed it, and not once they have taken over.
//   - With nobody to ask, such a step is refused.
//   - Tools hold only a [browserpane.Guard], so they reach local pages alone and never see a secret.
//   - browser_eval exists only while the person has switched scripts on.
//   - Text from a page is marked as untrusted, and cannot pass for one of the reply's own lines.
//   - Every call is reported to the audit, with its verdict.
package gateway
