import { Moon, Sun } from "lucide-react";
import { Link } from "react-router";
import { useStore } from "../lib/store";
import { chooseTheme, themeStore } from "../lib/theme";
import { IconButton } from "../ui/Button";

export function Logo() {
  return (
    <Link className="logo" to="/">
      <img src="/favicon.svg" alt="" width={26} height={26} />
      assay
    </Link>
  );
}

export function ThemeButton() {
  const other = useStore(themeStore) === "dark" ? "light" : "dark";
  return (
    <IconButton
      icon={other === "dark" ? Moon : Sun}
      label={`Use the ${other} theme`}
      onClick={() => chooseTheme(other)}
    />
  );
}
