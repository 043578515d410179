"""The models of the H-VMMR paper (Chong et al., 2020) and its baselines. See docs/paper-h-vmmr.md."""
