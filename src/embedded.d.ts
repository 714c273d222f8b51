/** Text that the build puts into the bundles: the core in base64, the workers' scripts, the lab and licence notices. */
declare module "#embedded/*" {
  const text: string;
  export default text;
}

declare module "*.css";
