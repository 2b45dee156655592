import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter } from "react-router";
import { RouterProvider } from "react-router/dom";
import { queryClient } from "./api/queries";
import "./styles/index.css";
import { routes } from "./routes";

// Controls that are bound to the address must see their change at once, not in a transition.
createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={createBrowserRouter(routes)} useTransitions={false} />
    </QueryClientProvider>
  </StrictMode>,
);
