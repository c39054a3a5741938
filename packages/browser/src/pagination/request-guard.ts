import type { BackendRequest } from "@occam/core/backend";
import type { PausedRequest } from "../chromium/interceptor.js";

/** Restricts the requests that follow a click which Occam chose to make, as opposed to one in `actions`. */
export class RequestGuard {
  /** The origins of the rejected requests for data or documents. */
  readonly rejectedOrigins = new Set<string>();
  /** The URL of a rejected GET navigation: the control is a link in all but markup. */
  navigationUrl?: string;

  /** `allowsPost` is for a control that is known to paginate: GraphQL and WordPress read by POST. */
  constructor(
    private readonly request: Pick<BackendRequest, "beforePageRequest">,
    private readonly pageUrl: string,
    private readonly mainFrameId: string,
    private readonly allowsPost: boolean,
  ) {}

  /** Throws if the request must be aborted. */
  async assertRequestAllowed({ frameId, resourceType, request: { url, method } }: PausedRequest): Promise<void> {
    const isDocument = resourceType === "Document";
    const isData = resourceType === "XHR" || resourceType === "Fetch";
    const isSameOrigin = new URL(url).origin === new URL(this.pageUrl).origin;
    try {
      const isRead = /^(GET|HEAD|OPTIONS)$/.test(method) || (method === "POST" && this.allowsPost && isData);
      if (!isRead) throw new Error(`A ${method} request may have effects.`);
      if (isDocument && frameId === this.mainFrameId) {
        this.navigationUrl = url;
        throw new Error("A navigation would replace the page.");
      }
      if (isSameOrigin && (isData || isDocument)) await this.request.beforePageRequest?.(new URL(url));
    } catch (error) {
      if (isData || isDocument) this.rejectedOrigins.add(new URL(url).origin);
      throw error;
    }
  }
}
