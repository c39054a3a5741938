/** In ascending order: each profile includes the tools of the previous ones. */
export const PROFILES = ["minimal", "basic", "reader", "researcher", "auditor", "full"] as const;

export type Profile = (typeof PROFILES)[number];

export const isProfile = (name: unknown): name is Profile => PROFILES.some((profile) => profile === name);

export const isWithinProfile = (profile: Profile, maxProfile: Profile) =>
  PROFILES.indexOf(profile) <= PROFILES.indexOf(maxProfile);
