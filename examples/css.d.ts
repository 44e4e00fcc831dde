// Pages import style sheets for their bundler to gather.
declare module "*.css";
