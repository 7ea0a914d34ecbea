import { useEffect, useState } from "preact/hooks";

/** It is all in the fragment, so that a link works under any proxy's path and survives a sign-in by key. */
export type Route = { page: string; tenant: string | undefined };

export const hrefOf = (page: string, tenant?: string): string =>
  tenant ? `#/${page}?${new URLSearchParams({ tenant })}` : `#/${page}`;

function currentRoute(): Route {
  const [page = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  return { page, tenant: new URLSearchParams(query).get("tenant") || undefined };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
