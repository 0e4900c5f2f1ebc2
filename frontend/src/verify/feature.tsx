import "./verify.css";
import { defineFeature } from "../shell/features";
import { FlowList } from "./FlowList";
import { VerifyOffer } from "./Offer";
import { BaselineStatus, ShowingBar } from "./Status";

export default defineFeature({
  aboveComposer: [{ order: -20, component: VerifyOffer }],
  threadStatus: [{ component: BaselineStatus }],
  pageBars: [{ order: 22, component: ShowingBar }],
  journeySections: [{ order: 26, component: FlowList }],
});
