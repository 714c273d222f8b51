/** Text that the build puts into the bundles: the core in base64, and the workers' scripts. */
declare module "#embedded/*" {
  const text: string;
  export default text;
}

declare module "*.css";
