export const CHANNELS = Object.entries({ P: 3, N: 3, Cd: 3, uv: 2 }).map(([attrib, components]) => ({
  attrib,
  components,
}));
