// The React half of the Dash component. Dash loads it as a plain script, with React as a global.

{
  const PAGE = new URL("../../../", document.currentScript.src);
  const FRAME = { display: "block", width: "100%", height: 640, border: "1px solid #d9dee4" };
  const SHARED = ["link", "y", "x", "selected", "fit"];
  const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

  const Explorer = (props) => {
    const { createElement, useEffect, useRef } = React;
    const frame = useRef(null);
    // What the explorer is known to have, and what waits for it to start.
    const memory = useRef({ first: props.link, known: { link: props.link }, waiting: [] }).current;
    memory.props = props;
    const page = () => props.framed ? frame.current.contentWindow : globalThis;
    const post = (message) => page().postMessage({ regplane: "set", ...message }, origin);

    useEffect(() => {
      function hear({ data, source, origin: sender }) {
        if (source !== page() || sender !== origin || data?.regplane !== "state") return;
        const waiting = memory.waiting ?? [];
        memory.waiting = null;
        if (waiting.length) return waiting.forEach(post);
        const changed = SHARED.filter((name) => !same(data[name], memory.props[name]));
        for (const name of SHARED) memory.known[name] = data[name];
        if (changed.length) {
          memory.props.setProps(Object.fromEntries(changed.map((n) => [n, data[n]])));
        }
      }
      addEventListener("message", hear);
      post({});
      return () => removeEventListener("message", hear);
    }, []);

    useEffect(() => {
      const isNew = (name) => props[name] !== undefined && !same(props[name], memory.known[name]);
      const changes = {
        ...isNew("settings") && props.settings,
        ...isNew("y") && props.y !== null && { y: props.y },
        ...isNew("x") && { x: props.x ?? [] },
        ...isNew("selected") && { select: props.selected },
      };
      const message = isNew("link") ? { link: props.link ?? "", changes } : { changes };
      for (const name of ["link", "y", "x", "selected", "settings"]) {
        memory.known[name] = props[name];
      }
      if (!("link" in message) && !Object.keys(changes).length) return;
      if (memory.waiting) memory.waiting.push(message);
      else post(message);
    });

    if (!props.framed) return null;
    return createElement("iframe", {
      ref: frame,
      id: typeof props.id === "string" ? props.id : undefined,
      src: `${PAGE}?${memory.first}`,
      title: "regplane",
      allow: "fullscreen",
      className: props.className,
      style: { ...FRAME, ...props.style },
    });
  };

  globalThis.regplane_components = { Explorer };
}
