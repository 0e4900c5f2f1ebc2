// A startViewTransition for an engine whose own is switched off. The page changes at once, without the animation.
// An engine's own is waited for.
import { causeAfter, currentCause, enter, hold, release } from "./causes";
import { timeout, wrap } from "./natives";

type Update = (() => unknown) | null | undefined;
type Options = Update | { update?: Update; types?: Iterable<string> | null };

let active: (() => void) | undefined;
let animationsWrapped = false;

// Pages animate ::view-transition-new(root) once `ready` resolves, and the engine would throw on the unknown name.
function acceptTransitionAnimations(): void {
  if (animationsWrapped) return;
  animationsWrapped = true;
  wrap(Element.prototype, "animate", (original, [, options]) => {
    const pseudo = (options as KeyframeAnimationOptions | undefined)?.pseudoElement;
    if (!pseudo?.startsWith("::view-transition")) return original();
    const animation = new Animation(new KeyframeEffect(null, null, 0));
    animation.play();
    return animation;
  });
}

const LONGEST_TRANSITION = 2000;

// The update runs a frame later, and the page takes no input until the animation has ended.
function followViewTransitions(): void {
  wrap(Document.prototype, "startViewTransition", (original) => {
    const transition = original() as ViewTransition;
    const work = hold(currentCause(), "a view transition", { optional: true });
    const end = () => {
      enter(causeAfter(work));
      timeout(() => release(work), 0);
    };
    transition.finished.then(end, end); // a failed update is still reported, through updateCallbackDone
    timeout(() => release(work), LONGEST_TRANSITION);
    return transition;
  });
}

/** Call it after the timers are wrapped, so that a step waits for the update like for any timer that it started. */
export function supplyViewTransitions(): void {
  if ("startViewTransition" in (document as object)) {
    followViewTransitions();
    return;
  }
  const later = setTimeout.bind(window);

  Document.prototype.startViewTransition = function startViewTransition(options?: Options) {
    const { update, types } = typeof options === "function" ? { update: options, types: null } : (options ?? {});
    acceptTransitionAnimations();
    active?.();

    let skipTransition = () => {};
    const updateCallbackDone = new Promise((resolve) => later(resolve)).then(() => update?.()).then(() => {});
    const ready = new Promise<void>((resolve, reject) => {
      skipTransition = () => reject(new DOMException("The view transition was skipped", "AbortError"));
      updateCallbackDone.then(resolve, reject);
    });
    // A failed update is reported once, through `finished`, and a skipped transition is no error of the page's.
    ready.catch(() => {});
    const finished = updateCallbackDone.then(() => new Promise<void>((resolve) => later(resolve)));
    active = skipTransition;
    return { updateCallbackDone, ready, finished, skipTransition, types: new Set(types) };
  };
}
