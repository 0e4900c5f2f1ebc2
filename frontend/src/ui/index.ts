export { Button, IconButton } from "./Button";
export { FormError, SelectField, Switch, TextField } from "./fields";
export { CountsAsOverlay, Dialog, Menu, type MenuItem, useOverlayOpen } from "./overlays";
export { Patch } from "./Patch";
export { Spinner } from "./Spinner";
export { Card, Chip, Code, Disclosure, Empty, Row, Section, type Tone } from "./surfaces";
export { toast } from "./toast";
export { count, seconds } from "./words";
