import { Component, type ReactNode } from "react";
import { messageOf } from "../bridge";

/** Keeps a fault in one part from blanking the whole window. */
export class Contained extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  override render() {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <p role="alert" className="tone-error small">
        This part could not be shown: {this.state.failure}
      </p>
    );
  }
}
